"""The files and databases that `import` reads, and the one that `export` writes. No error quotes their text."""
