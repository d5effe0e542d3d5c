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
      {%- if is_sepa || purpose.is_some() %}
      <PmtTpInf>{% if is_sepa %}<SvcLvl><Cd>SEPA</Cd></SvcLvl>{% endif %}{% if let Some(purpose) = purpose %}<CtgyPurp><Cd>{{ purpose }}</Cd></CtgyPurp>{% endif %}</PmtTpInf>
      {%- endif %}
      <ReqdExctnDt>{% if is_version_9 %}<Dt>{{ it.send_on }}</Dt>{% else %}{{ it.send_on }}{% endif %}</ReqdExctnDt>
      <Dbtr><Nm>{{ payer.name }}</Nm></Dbtr>
      <DbtrAcct>{% call account(payer) %}{% endcall %}<Ccy>{{ it.debit_currency }}</Ccy></DbtrAcct>
      <DbtrAgt>{% call bank(payer) %}{% endcall %}</DbtrAgt>
      <ChrgBr>{% if is_sepa %}SLEV{% else %}DEBT{% endif %}</ChrgBr>
      <CdtTrfTxInf>
        <PmtId><InstrId>{{ it.id }}</InstrId><EndToEndId>{{ it.id }}</EndToEndId></PmtId>
        <Amt><InstdAmt Ccy="{{ it.currency }}">{{ amount }}</InstdAmt></Amt>
        {%- if it.payee.bic.is_some() %}
        <CdtrAgt>{% call bank(payee) %}{% endcall %}</CdtrAgt>
        {%- endif %}
        <Cdtr><Nm>{{ payee.name }}</Nm></Cdtr>
        <CdtrAcct>{% call account(payee) %}{% endcall %}</CdtrAcct>
        <RmtInf><Ustrd>{{ it.id }} {{ it.action.label() }}</Ustrd></RmtInf>
      </CdtTrfTxInf>
    </PmtInf>
  </CstmrCdtTrfInitn>
</Document>
