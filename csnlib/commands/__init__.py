"""The commands of csn, one to a module. They import late, so that help is quick."""
