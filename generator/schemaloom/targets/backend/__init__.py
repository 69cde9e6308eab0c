"""What all languages share: the walk over files, the view, scopes, converters and layout."""
