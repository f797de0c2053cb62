"""Seats that the laptop plays for devices that cannot run Python. All of this runs on the laptop.

The device runs only `static/held.js`, which shows the scenes that it is sent.
"""
