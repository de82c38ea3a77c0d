"""Every word and all markup that a reader sees: Jinja templates, styles and scripts."""
