<?xml version="1.0" encoding="UTF-8"?>
<corpus lang="it">
<lexelt item="pesca">
<instance id="pesca.0001">
<answer instance="pesca.0001" senseid="1"/>
<context>
Ho mangiato una <head>pesca</head> ancora acerba .
</context>
</instance>
<instance id="pesca.0002">
<answer instance="pesca.0002" senseid="2|3"/>
<context>
Oggi la <head>pesca</head> è stata magra .
</context>
</instance>
</lexelt>
<lexelt item="tirare">
<instance id="tirare.0001">
<answer instance="tirare.0001" senseid="4"/>
<context>
Una buona notizia lo ha <head sats="tirare.0001.s0">tirato</head> subito <sat id="tirare.0001.s0">su</sat> .
</context>
</instance>
</lexelt>
</corpus>
