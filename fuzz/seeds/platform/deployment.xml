<platform version='3'><process host='a' function='p0'><argument value='f'/></process>
<actor host='a' function='x'><argument value=''/><argument value='1'/><argument value='f'/><argument value='1e3'/></actor>
<actor host='b' function='x'><prop id='rank' value='2'/></actor><actor host='b' function='3'/><actor host='c' function='4'/></platform>
