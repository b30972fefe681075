"""The tabs in which the geology is checked and corrected: the correlation, the tops and the cross-section."""
