"""Adding documents to a grove and removing them, while its topics keep their ids."""
