"""The only importer of GOOD: find it, mend it for today's libraries, register with it and hook its loop."""
