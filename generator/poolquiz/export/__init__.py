"""One module for each LMS format."""
