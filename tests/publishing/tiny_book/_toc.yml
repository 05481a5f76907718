format: jb-book
root: book/start
chapters:
  - file: book/counts
  - file: book/bibliography
