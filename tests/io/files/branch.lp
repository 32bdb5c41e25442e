\ The model of branch.xml and branch.json
Maximize
 0 uptake + growth
Subject To
 sugar: uptake - 2.5 growth - waste = 0
Bounds
 uptake <= 10
End
