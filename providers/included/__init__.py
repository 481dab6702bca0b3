"""The files and texts of an included source, which is not trusted."""
