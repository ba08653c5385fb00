"""Buttons and dialogs for asking PubMed, PMC and OpenAlex. Screens mount them as they are."""
