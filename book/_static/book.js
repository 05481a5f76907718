// The search of Sphinx fetches each hit for a summary, which a page on file:// may not do.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;
