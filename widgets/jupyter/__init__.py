"""Scenes as ipywidgets, and starting JupyterLab."""
