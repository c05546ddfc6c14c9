"""Eyes, noses and mouths, drawn by a flow model on crops that are aligned by five landmarks."""
