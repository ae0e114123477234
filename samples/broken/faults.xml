<?xml version="1.0" encoding="UTF-8"?>
<corpus format="corpus-tools/1">
  <document id="bees">
    <text>Bees dance. One bee left the hive.</text>
    <genericity>
      <item id="g1">
        <noun begin="0" end="4" text="Bees"/>
        <judgement annotator="A" genericity="GENRIC"/>
        <judgement annotator="B" inclusiveness="85"/>
      </item>
      <item id="g1">
        <noun begin="15" end="18" text="bee"/>
      </item>
    </genericity>
  </document>
</corpus>
