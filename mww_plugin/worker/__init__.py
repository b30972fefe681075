"""The engine as a long-lived process that answers the plugin's requests; `common.messages` has the protocol."""
