"""Problems and solutions as paper and web pages."""
