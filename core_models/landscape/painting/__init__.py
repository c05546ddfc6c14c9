"""From a drawing to brushwork on paper: the networks, and the sheet that they paint on."""
