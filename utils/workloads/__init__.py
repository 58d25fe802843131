"""Builds, trains and measures real programs, for utils/cycle, utils/demo and utils/benchmark."""
