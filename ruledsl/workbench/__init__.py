"""A local web page for writing rules beside the documents that they run on."""
