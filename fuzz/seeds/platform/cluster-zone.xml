<platform version="4.1">
  <!-- a --- backbone --- b -->
  <config>
    <prop id="smpi/os" value="0:1us:-1e-9;100:2e-6"/>
    <prop id="network/bandwidth-factor" value="0:0.5;1000:0.9"/>
    <prop id="smpi/coll_selector" value="mpich"/>
  </config>
  <zone id="rack" routing="Cluster">
    <host id="a" speed="1Gf"><prop id="smpi/or" value="0:1ms:0"/></host>
    <cabinet id="c" prefix="b" suffix="" radical="0-1,5" speed="2Gf" bw="1GBps" lat="1us"/>
    <link id="l" bandwidth="125MBps" latency="50us" sharing_policy="SPLITDUPLEX"/>
    <host_link id="a" up="l_UP" down="l_DOWN"/>
    <backbone id="bb" bandwidth="1GBps" latency="10us"/>
    <route src="a" dst="a"><link_ctn id="bb"/></route>
  </zone>
</platform>
