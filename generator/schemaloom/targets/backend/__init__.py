"""What all languages share: code nodes, scopes, the view of a binding, and the walk over files."""
