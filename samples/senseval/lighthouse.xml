<?xml version="1.0" encoding="UTF-8"?>
<corpus lang="en">
<text id="lighthouse">
The
<head id="lighthouse.s00.t01">keeper</head>
<head id="lighthouse.s00.t02" sats="lighthouse.s00.t05">turned</head>
the
<head id="lighthouse.s00.t04">lamp</head>
<sat id="lighthouse.s00.t05">on</sat>
.
<sat id="lighthouse.s01.t00">Of</sat>
<head id="lighthouse.s01.t01" sats="lighthouse.s01.t00">course</head>
no
<head id="lighthouse.s01.t03">ship</head>
<head id="lighthouse.s01.t04">came</head>
to
<head id="lighthouse.s01.t06">Skerrow</head>
.
</text>
</corpus>
