"""The objects of a page, and the fields that are found among them."""
