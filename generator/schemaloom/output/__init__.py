"""Folders of files that Schemaloom owns: comparing them with what is wanted, and writing them."""
