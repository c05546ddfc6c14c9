"""The file formats. A reader gives a `Decoded`: the samples as stored, and what the file says of them."""
