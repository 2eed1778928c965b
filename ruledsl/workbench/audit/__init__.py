"""A person's decisions on results, kept as gold JSONL."""

from ruledsl.workbench.audit.store import AuditStore

__all__ = ["AuditStore"]
