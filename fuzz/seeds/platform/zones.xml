<?xml version='1.0'?>
<platform version='4.1'>
<config><prop id='smpi/or' value='0:1e-5:1e-9'/><prop id='smpi/bw-factor' value='0:0.5;99:2'/><prop id='smpi/async-small-thresh' value='99'/></config>
<zone id='w' routing='Floyd'>
<AS id='y' routing='Dijkstra'><host id='a' power='1Gf,2Mf' pstate='1'/><host id='b' speed='1e9'/><router id='r'/>
<link id='k' bandwidth='1GiBps' latency='1us' sharing_policy='SPLITDUPLEX'/>
<route src='a' dst='r'><link_ctn id='k' direction='UP'/></route><route src='b' dst='r' symmetrical='YES'><link_ctn id='k_DOWN'/></route></AS>
<zone id='z' routing='Full'><host id='c' speed='1kf'/></zone>
<link id='l' bandwidth='1MBps' sharing_policy='FATPIPE'/>
<zoneRoute src='y' dst='z' gw_src='r' gw_dst='c'><link_ctn id='l'/></zoneRoute>
</zone>
</platform>
