<?xml version="1.0"?>
<data grt_format="2.0">
  <value type="list" content-type="object" content-struct-name="db.mgmt.Connection">
    <value type="object" struct-name="db.mgmt.Connection" id="a">
      <link type="object" struct-name="db.mgmt.Driver" key="driver">com.mysql.rdbms.mysql.driver.native_sshtun</link>
      <value type="dict" key="parameterValues">
        <value type="string" key="password">hunter2</value>
        <value type="int" key="port">3307</value>
        <value type="string" key="schema">shop</value>
        <value type="string" key="sshHost">bastion:2222</value>
        <value type="string" key="sshKeyFile">/keys/ops</value>
        <value type="string" key="sshUserName">ops</value>
        <value type="int" key="useSSL">2</value>
        <value type="string" key="userName">zoë</value>
      </value>
      <value type="string" key="name">shop</value>
    </value>
    <value type="object" struct-name="db.mgmt.Connection" id="b">
      <value key="name" type="string">local</value>
      <value type="dict" key="parameterValues">
        <value type="string" key="hostName">localhost</value>
        <value type="string" key="sshHost">left over</value>
        <value type="int" key="useSSL">1</value>
        <value type="string" key="userName">root</value>
      </value>
      <link type="object" key="driver">com.mysql.rdbms.mysql.driver.native</link>
    </value>
    <value type="object" struct-name="db.mgmt.Connection" id="c">
      <link type="object" key="driver">com.mysql.rdbms.mssql.driver.odbc</link>
      <value type="string" key="name">odbc</value>
    </value>
  </value>
</data>
