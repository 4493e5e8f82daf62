"""Build, open and use a grove: the only place that joins the parts."""
