"""Members who are barred from a campaign."""
