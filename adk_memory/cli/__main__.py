from adk_memory.cli import main

raise SystemExit(main())
