"""One module for each page, with its routes. A new page is also a line in `app.py` and a name in `site.PAGES`."""
