"""Building the site, generating notebooks and rerunning chapters."""
