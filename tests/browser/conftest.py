from support.browser import chromium, lab, new_page

__all__ = ["chromium", "lab", "new_page"]
