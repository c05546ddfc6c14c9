"""Photos and landscapes as frozen values, and the one route from each to its picture. No Qt."""
