"""Styles made from pictures: their buttons, and the dialog that makes one."""
