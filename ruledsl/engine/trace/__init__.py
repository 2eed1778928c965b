"""What `ruledsl.explain` needs of classes that only compiled code can extend."""
