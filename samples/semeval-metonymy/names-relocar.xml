<?xml version="1.0" encoding="UTF-8"?>
<!-- Invented sentences, model-labelled. -->
<data>
<sample number="1">The river rises in <loc reading="lit">Slovenia</loc> and flows east.
</sample>
<sample number="2"><loc reading="met">Uruguay</loc> won the replay on penalties.
</sample>
<sample number="3">He settled in <loc reading="mix">Canada</loc>, which granted him asylum.
</sample>
</data>
