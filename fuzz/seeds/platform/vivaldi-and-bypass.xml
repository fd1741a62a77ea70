<platform version="4.1">
  <zone id="world" routing="Full">
    <zone id="v" routing="Vivaldi">
      <peer id="a" coordinates="0 0 1" speed="1Gf" bw_in="10MBps" bw_out="1MBps"/>
      <router id="gate" coordinates="3 4 0"/>
    </zone>
    <zone id="f" routing="Full">
      <host id="b" speed="1Gf"/>
      <host id="c" speed="1Gf"/>
      <link id="l" bandwidth="1GBps" latency="1ms"/>
      <route src="b" dst="c"><link_ctn id="l"/></route>
      <bypassRoute src="c" dst="b"><link_ctn id="link_a_UP"/></bypassRoute>
    </zone>
    <zoneRoute src="v" dst="f" gw_src="gate" gw_dst="b"><link_ctn id="l"/></zoneRoute>
    <bypassZoneRoute src="f" dst="v" gw_src="c" gw_dst="a"><link_ctn id="l"/></bypassZoneRoute>
  </zone>
</platform>
