"""Opening a workbook, and putting right how it was read."""
