{%- macro holder(party) -%}
<Nm>{{ party.bank_name() }}</Nm>{% if !party.address.is_empty() %}<PstlAdr>{% for (tag, text) in party.address %}<{{ tag }}>{{ text }}</{{ tag }}>{% endfor %}</PstlAdr>{% endif %}
{%- endmacro -%}
{%- macro account(party) -%}
<Id>{% if party.is_iban %}<IBAN>{{ party.number }}</IBAN>{% else %}<Othr><Id>{{ party.number }}</Id></Othr>{% endif %}</Id>
{%- endmacro -%}
{%- macro bank(party) -%}
<FinInstnId>
{%- match party.bank -%}
{%- when Bank::Bic(code) -%}{% if is_version_9 %}<BICFI>{{ code }}</BICFI>{% else %}<BIC>{{ code }}</BIC>{% endif %}
{%- when Bank::Clearing(system, code) -%}<ClrSysMmbId><ClrSysId><Cd>{{ system }}</Cd></ClrSysId><MmbId>{{ code }}</MmbId></ClrSysMmbId>
{%- when Bank::Unknown -%}<Othr><Id>NOTPROVIDED</Id></Othr>
{%- endmatch -%}
</FinInstnId>
{%- endmacro -%}
<?xml version="1.0" encoding="UTF-8"?>
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pain.001.001.0{% if is_version_9 %}9{% else %}3{% endif %}">
  <CstmrCdtTrfInitn>
    <GrpHdr>
      <MsgId>{{ it.id }}</MsgId>
      <CreDtTm>{{ created }}</CreDtTm>
      <NbOfTxs>1</NbOfTxs>
      <CtrlSum>{{ amount }}</CtrlSum>
      <InitgPty><Nm>{{ company }}</Nm></InitgPty>
    </GrpHdr>
    <PmtInf>
      <PmtInfId>{{ it.id }}</PmtInfId>
      <PmtMtd>TRF</PmtMtd>
      <BtchBookg>false</BtchBookg>
      <NbOfTxs>1</NbOfTxs>
      <CtrlSum>{{ amount }}</CtrlSum>
      <PmtTpInf><SvcLvl><Cd>{{ scheme.service_level }}</Cd></SvcLvl>{% if let Some(purpose) = purpose %}<CtgyPurp><Cd>{{ purpose }}</Cd></CtgyPurp>{% endif %}</PmtTpInf>
      <ReqdExctnDt>{% if is_version_9 %}<Dt>{{ it.send_on }}</Dt>{% else %}{{ it.send_on }}{% endif %}</ReqdExctnDt>
      <Dbtr>{% call holder(payer) %}{% endcall %}</Dbtr>
      <DbtrAcct>{% call account(payer) %}{% endcall %}<Ccy>{{ it.debit_currency }}</Ccy></DbtrAcct>
      <DbtrAgt>{% call bank(payer) %}{% endcall %}</DbtrAgt>
      <ChrgBr>{{ scheme.charge_bearer }}</ChrgBr>
      <CdtTrfTxInf>
        <PmtId><InstrId>{{ it.id }}</InstrId><EndToEndId>{{ it.id }}</EndToEndId></PmtId>
        <Amt><InstdAmt Ccy="{{ it.currency }}">{{ amount }}</InstdAmt></Amt>
        {%- if it.payee.bic.is_some() %}
        <CdtrAgt>{% call bank(payee) %}{% endcall %}</CdtrAgt>
        {%- endif %}
        <Cdtr>{% call holder(payee) %}{% endcall %}</Cdtr>
        <CdtrAcct>{% call account(payee) %}{% endcall %}</CdtrAcct>
        <RmtInf><Ustrd>{{ it.id }} {{ it.action.label() }}</Ustrd></RmtInf>
      </CdtTrfTxInf>
    </PmtInf>
  </CstmrCdtTrfInitn>
</Document>
