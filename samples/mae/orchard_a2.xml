<?xml version="1.0" encoding="UTF-8" ?>
<Sightings>
<TEXT><![CDATA[A flock of redwings may have stripped the old orchard.]]></TEXT>
<TAGS>
<BIRD id="B0" spans="0~19" text="A flock of redwings" number="one" />
<PLACE id="P0" spans="38~53" text="the old orchard" />
<REPORT id="R0" spans="-1~-1" text="" certainty="unsure" />
<SEEN_AT id="S0" fromID="B0" fromText="A flock of redwings" toID="P0" toText="the old orchard" />
</TAGS>
</Sightings>
