"""Plays scenarios with real Kafka clients, and with Highwater's models of them."""
