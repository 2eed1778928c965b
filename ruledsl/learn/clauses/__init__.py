"""The learners that work from clause structure: AutoSlog, AutoSlog-TS, CRYSTAL, PALKA and LIEP."""
