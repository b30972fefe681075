"""What the export's dialog and its algorithm both ask for."""

FORMATS = {
    "resqml": "RESQML 2.0.1 package",
    "osdu": "OSDU manifest and sample files",
    "petrel": "Petrel: LAS, tops and well trace",
}
# Title, example and meaning.
OSDU_OPTIONS = {
    "partition": ("Partition", "opendes", "The data partition."),
    "acl_owner": ("Owners", "data.default.owners@opendes.example.com", "Groups, with commas between them."),
    "acl_viewer": ("Viewers", "data.default.viewers@opendes.example.com", "Groups, with commas between them."),
    "legal_tag": ("Legal tags", "opendes-private-data", "Tags, with commas between them."),
    "country": ("Countries", "NO", "Two-letter codes, with commas between them."),
    "wellbore_id": (
        "Wellbore ids",
        "P1=opendes:master-data--Wellbore:1234",
        "Optional. The ids that the target and its offsets already have there, with commas between them.",
    ),
}
