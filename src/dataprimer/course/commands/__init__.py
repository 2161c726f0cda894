"""What each subcommand of `dataprimer` does."""
