from gd_visualizer.cli import main

raise SystemExit(main())
