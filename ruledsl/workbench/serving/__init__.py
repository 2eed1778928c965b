"""The HTTP server: who may ask, and how a request reaches an endpoint."""
